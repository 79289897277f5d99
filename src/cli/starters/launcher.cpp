// Makes the assignment's ./testgame run the testgame that is installed, with the same arguments.
// This is C++98, because some of the course's Makefiles compile with -ansi.
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <sstream>
#include <string>

int main(int, char** argv) {
    const char* path = std::getenv("PATH");
    std::istringstream folders(path ? path : "");
    for (std::string folder; std::getline(folders, folder, ':');) {
        // A folder with this source in it holds a copy of this launcher, which would start itself
        // for ever. An empty entry in PATH means the current folder.
        if (!folder.empty() && access((folder + "/testgame.cpp").c_str(), F_OK) != 0) {
            execv((folder + "/testgame").c_str(), argv);
        }
    }
    std::fputs("testgame is not installed, or its folder is not on your PATH. Install it as your\n"
               "course says, check that `testgame --version` works, and try again.\n",
               stderr);
    return 127;
}
