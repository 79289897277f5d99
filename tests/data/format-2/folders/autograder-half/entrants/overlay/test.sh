# shellcheck shell=sh
# The host's name shows whether a result is the stored one.
echo "tested on $(uname -n)"
grep -q board.sh player && echo "the board is used"
