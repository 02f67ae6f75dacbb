"""The script language: tokens, parsers for `when` and `do`, and name binding."""
