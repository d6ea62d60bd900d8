"""The page as static files. Its handlers run in the visitor's browser, under Pyodide."""
