"""Brings tasks and memories in from other tools, and writes the store out.

A reader turns one format into a `Source` of rows. `importer` masks them, has `plan` give each its
id, and has `new_records` link them and put them into one batch.
"""
