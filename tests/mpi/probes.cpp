// Probes in a program with no MPI.
// usage: probes [terminate | leave]: ends by a SIGTERM that it handles itself, or by pthread_exit.
#include <aky.h>

#include <csignal>
#include <pthread.h>
#include <string>
#include <thread>
#include <unistd.h>

static void leave(int)
{
    _exit(5);
}

int main(int argc, char **argv)
{
    std::signal(SIGTERM, leave);
    aky::region whole("whole run");
    std::string long_name(250, 'x');
    for (int i = 1; i <= 3; i++) {
        aky::region step(long_name.c_str());
        aky_counter("load", i / 2.0);
    }
    std::thread([] { aky::region task("task"); }).join();
    if (argc > 1 && std::string(argv[1]) == "leave")
        pthread_exit(nullptr);
    if (argc > 1)
        std::raise(SIGTERM);
}
