"""The lncloc app: `streamlit run app.py`."""

import streamlit as st

from lncloc_core.widgets.page import PAGES

st.navigation([st.Page(f"pages/{name}.py", title=name.capitalize()) for name in PAGES]).run()
