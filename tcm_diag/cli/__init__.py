"""The command line: flags in, tables out. It holds no statistics and imports little until it runs."""
