# The assignment runs its test with: make testminimax && ./testminimax
testminimax: testminimax.py
	cp testminimax.py $@
	chmod +x $@
