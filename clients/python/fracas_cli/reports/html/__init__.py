"""Results as a self-contained HTML page with SVG charts."""
