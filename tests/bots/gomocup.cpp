// A Gomocup brain that knows only the mandatory commands. It plays the first free point from the centre on.
#include <cstdio>
#include <iostream>
#include <set>
#include <string>

int main() {
    std::set<int> taken;
    int size = 0, x = 0, y = 0;
    for (std::string line; std::getline(std::cin, line) && line != "END\r";) {
        const bool is_turn = std::sscanf(line.c_str(), "TURN %d,%d", &x, &y) == 2;
        if (is_turn || std::sscanf(line.c_str(), "%d,%d", &x, &y) == 2) {
            taken.insert(y * size + x);
        }
        if (std::sscanf(line.c_str(), "START %d", &size) == 1) {
            std::cout << "OK" << std::endl;
        } else if (is_turn || line == "BEGIN\r" || line == "DONE\r") {
            int point = size * size / 2;
            while (!taken.insert(point).second) {
                point = (point + 2) % (size * size);
            }
            std::cout << point % size << ',' << point / size << std::endl;
        }
    }
}
