"""The page: a module for each tab, templates for the views, and translations."""
