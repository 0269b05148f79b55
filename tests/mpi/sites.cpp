// Calls from a method, a template and a function that is private to its file, for one rank.
#define OMPI_SKIP_MPICXX
#include <mpi.h>

namespace grid
{
struct halo {
    __attribute__((noinline)) int exchange(int width, const char *);
};

int halo::exchange(int width, const char *)
{
    return MPI_Barrier(MPI_COMM_WORLD) + width; /* method */
}

template <typename number> __attribute__((noinline)) int total(number *values)
{
    return MPI_Allreduce(MPI_IN_PLACE, values, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD) + 1; /* template */
}

static __attribute__((noinline)) int share(double *value)
{
    return MPI_Bcast(value, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD) + 1; /* private */
}
} // namespace grid

int main(int argc, char **argv)
{
    double value = 1;
    MPI_Init(&argc, &argv);
    int sum = grid::halo().exchange(argc, "") + grid::total(&value) + grid::share(&value);
    MPI_Finalize();
    return sum != 3;
}
