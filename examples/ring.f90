! Each rank computes, then passes a block to the next one. ring.c is the same in C.
!
!     mpif90 -I/usr/local/include ring.f90 -o ring -laky
!     AKY_DIR=trace mpirun -n 4 ./ring
!     rst2paje trace -O ring.paje && vite ring.paje
program ring
  use mpi
  use aky
  implicit none
  integer, parameter :: n = 1000, steps = 5
  double precision :: cells(n) = 0, incoming(n), middle, total
  integer :: rank, ranks, step, request, error

  cells(1) = 1
  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)

  do step = 0, steps - 1
    call MPI_Irecv(incoming, n, MPI_DOUBLE_PRECISION, modulo(rank - 1, ranks), step, MPI_COMM_WORLD, &
                   request, error)
    middle = smooth(200 * (rank + 1))
    call MPI_Send(cells, n, MPI_DOUBLE_PRECISION, modulo(rank + 1, ranks), step, MPI_COMM_WORLD, error)
    call MPI_Wait(request, MPI_STATUS_IGNORE, error)
    cells(n) = incoming(2)
    call aky_counter('middle', middle)
    call MPI_Reduce(middle, total, 1, MPI_DOUBLE_PRECISION, MPI_SUM, 0, MPI_COMM_WORLD, error)
  end do
  if (rank == 0) print '(a, g0.6)', 'total ', total
  call MPI_Finalize(error)

contains

  double precision function smooth(sweeps)
    integer, intent(in) :: sweeps
    integer :: sweep, i
    call aky_begin('smooth')
    do sweep = 1, sweeps
      do i = 2, n - 1
        cells(i) = (cells(i - 1) + cells(i + 1)) / 2
      end do
    end do
    call aky_end('smooth')
    smooth = cells(n / 2 + 1)
  end function
end program
