"""The lncloc app: `streamlit run app.py`."""

import streamlit as st

from lncloc_core.widgets.page import PAGES

st.navigation([st.Page(f"pages/{name}.py", title=title, icon=icon) for name, (title, icon) in PAGES.items()]).run()
