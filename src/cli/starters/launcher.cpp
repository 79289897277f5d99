// Makes the assignment's ./testgame run the testgame that is installed, with the same arguments.
// This is C++98, because some of the course's Makefiles compile with -ansi.
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <sstream>
#include <string>

int main(int, char** argv) {
    // A copy of this launcher may be on the PATH too. So that it does not start itself for ever, this
    // variable tells the next copy how many of the PATH's folders have been tried.
    const char* const TRIED = "TESTGAME_LAUNCHER_TRIED";
    const char* const earlier = std::getenv(TRIED);
    const char* const path = std::getenv("PATH");
    const long tried = earlier ? std::strtol(earlier, NULL, 10) : 0;
    std::istringstream folders(path ? path : "");
    std::string folder;
    for (long number = 1; std::getline(folders, folder, ':'); number++) {
        if (number <= tried) continue;
        std::ostringstream count;
        count << number;
        setenv(TRIED, count.str().c_str(), 1);
        execv((folder + "/testgame").c_str(), argv);
    }
    std::fputs("testgame is not installed, or its folder is not on your PATH. Install it as your\n"
               "course says, check that `testgame --version` works, and try again.\n",
               stderr);
    return 127;
}
