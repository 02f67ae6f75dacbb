"""The page that steps through one fight. Its script is the `.js` files here, joined into one module."""
