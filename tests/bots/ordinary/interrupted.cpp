// An Othello bot for Black that makes one move, and gives up without a word if its wait fails.
#include <sys/epoll.h>
#include <unistd.h>

int main() {
    char request[64];
    epoll_event event;
    int waiter = epoll_create1(0);
    if (write(1, "ready\n", 6) < 0 || read(0, request, sizeof request) < 0) return 2;
    // Its child replies, so that it is already waiting when it is frozen.
    if (fork() == 0) _exit(usleep(300000) < 0 || write(1, "3 2\n", 4) < 0);
    return epoll_wait(waiter, &event, 1, -1) < 0;
}
