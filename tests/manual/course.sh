#!/bin/sh
# Writes the small course that the manual's examples use into the current folder.
#
#   class/alpha       C++; it weighs the squares and passes the minimax test
#   class/beta        the Python starter, untouched
#   class/gamma       C++ that does not compile
#   submissions.zip   the same three, as Canvas's download has them
#   gradebook.csv     Canvas's export of the gradebook, with a fourth student who handed nothing in
set -eu
here=$(dirname "$0")

testgame starter cpp class/alpha
cp "$here/minimax.hpp" class/alpha
weights='const int line[] = {9, -3, 2, 1, 1, 2, -3, 9};\n    return line[move.x] + line[move.y];'
sed -i "s/return isCorner.*/$weights/; /TODO/d; /bool isCorner/d" class/alpha/player.cpp
testgame starter python class/beta
testgame starter cpp class/gamma
sed -i 's/Move best = PASS;/Move best = PASS/' class/gamma/player.cpp

mkdir download
number=101
for team in alpha beta gamma; do
  (cd "class/$team" && python3 -m zipfile --create "../../download/${team}_${number}_9${number}_othello.zip" ./*)
  number=$((number + 1))
done
(cd download && python3 -m zipfile --create ../submissions.zip ./*)
rm -r download

cat >gradebook.csv <<SHEET
Student,ID,SIS User ID,SIS Login ID,Section,Othello (71)
    Points Possible,,,,,20.00
Alpha,101,1001,alpha,A,
Beta,102,1002,beta,A,
Gamma,103,1003,gamma,A,
Delta,104,1004,delta,A,
SHEET
