// Does what ordinary C++ bots do, and fails if any of it does not work.
#include <fcntl.h>
#include <semaphore.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <future>
#include <string>

#define CHECK(condition) ((condition) ? void() : (std::perror(#condition), std::exit(1)))

static void temporary_files() {
    std::FILE *nameless = std::tmpfile();
    CHECK(nameless && std::fputs("book", nameless) >= 0 && std::fclose(nameless) == 0);

    char name[] = "/tmp/ordinary-XXXXXX";
    CHECK(write(mkstemp(name), "book", 4) == 4);
    std::string renamed = std::string(name) + ".new", text;
    CHECK(std::rename(name, renamed.c_str()) == 0 && !std::filesystem::exists(name));
    CHECK(std::ifstream(renamed) >> text && text == "book");
    CHECK(std::filesystem::remove(renamed));

    auto own = std::filesystem::temp_directory_path() / std::filesystem::path(name).filename();
    CHECK(std::ofstream(own) << "book" && std::filesystem::remove(own));
}

static char *map(int descriptor, int flags) {
    CHECK(descriptor < 0 || ftruncate(descriptor, 4096) == 0);
    void *table = mmap(nullptr, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | flags, descriptor, 0);
    CHECK(table != MAP_FAILED);
    return static_cast<char *>(table);
}

static void shared_tables() {
    std::string name = "/ordinary-" + std::to_string(getpid()), signal = name + "-done";
    int segment = shmget(IPC_PRIVATE, 4096, 0600);
    CHECK(segment >= 0);
    char *tables[] = {map(-1, MAP_ANONYMOUS), map(memfd_create("table", 0), 0),
                      map(shm_open(name.c_str(), O_CREAT | O_RDWR, 0600), 0),
                      static_cast<char *>(shmat(segment, nullptr, 0))};
    sem_t *done = sem_open(signal.c_str(), O_CREAT, 0600, 0);
    CHECK(done != SEM_FAILED && shmctl(segment, IPC_RMID, nullptr) == 0);
    if (fork() == 0) {
        for (char *table : tables) *table = 7;
        _exit(sem_post(done));
    }
    CHECK(wait(nullptr) > 0 && sem_trywait(done) == 0);
    for (char *table : tables) CHECK(*table == 7);
    CHECK(shm_unlink(name.c_str()) == 0 && sem_unlink(signal.c_str()) == 0);
}

int main() {
    shared_tables();
    std::async(std::launch::async, temporary_files).get();
    std::fputs("all done\n", stderr);
}
