"""The Streamlit dashboard. Each page reads its URL, asks `graph` and draws the answer."""
