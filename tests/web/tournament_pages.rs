//! A tournament's pages in Chromium, with long names, withdrawals and a ladder's rounds.
