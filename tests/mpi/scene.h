/* What the test programs share. */
#ifndef TESTS_MPI_SCENE_H
#define TESTS_MPI_SCENE_H

#include <aky.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD

/* Runs a call in a region that lists "SENDER>SIZE" for each message that ends in it: see arrows.awk. */
#define TAKES(arrows, ...) (aky_begin(arrows), (void)(__VA_ARGS__), aky_end(arrows))

struct scene {
    const char *name;
    void (*play)(void);
};

#define SCENE(name) \
    {               \
#name, name \
    }

/* The list ends with a scene that has no name. */
static inline void play(const struct scene *scene, const char *name)
{
    while (name && scene->name && strcmp(scene->name, name) != 0)
        scene++;
    if (!name || !scene->name)
        exit(2);
    scene->play();
}

#endif
