"""The `script` style, which follows a user's list of conditions and actions."""
