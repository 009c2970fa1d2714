"""From a request to an evaluation, for any task. Whatever needs the list of tasks is handed it."""
