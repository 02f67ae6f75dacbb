"""One mechanic a file. The numbers in brackets are those of the manual's rules page."""
