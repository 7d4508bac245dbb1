"""A results folder: which sound each TextGrid belongs to, and its journal, table and workers."""
