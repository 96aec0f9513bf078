"""Data in, figure out. Interactive figures are Plotly; those for print are Matplotlib SVG."""
