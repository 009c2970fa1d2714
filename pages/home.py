"""Home: choose a page, or drop files and land on the right one."""

import streamlit as st

st.title("What do you want to evaluate?", anchor=False)
