"""Result tables, and their rendering for the terminal, a web page, a workbook and figures."""
