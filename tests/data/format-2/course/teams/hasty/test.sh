# shellcheck shell=sh
# The overlay replaces this, so the team gains nothing by it.
echo "the board is used"
