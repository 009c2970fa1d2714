from tasks.shared.text.pictures import pictures as pictures
