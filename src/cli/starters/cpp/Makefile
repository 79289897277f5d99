PLAYERNAME = player
CXXFLAGS = -std=c++17 -O2 -Wall -Wextra

$(PLAYERNAME): player.cpp board.hpp
	$(CXX) $(CXXFLAGS) -o $@ player.cpp

clean:
	rm -f $(PLAYERNAME)

.PHONY: clean
