"""The file formats behind `readers.table.read_table`. Each gives a `Grid`."""
