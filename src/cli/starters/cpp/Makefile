PLAYERNAME = player
CXXFLAGS = -std=c++17 -O2 -Wall -Wextra

$(PLAYERNAME): player.cpp board.hpp minimax.hpp
	$(CXX) $(CXXFLAGS) -o $@ player.cpp

testminimax: testminimax.cpp board.hpp minimax.hpp
	$(CXX) $(CXXFLAGS) -o $@ testminimax.cpp

clean:
	rm -f $(PLAYERNAME) testminimax

.PHONY: clean
