! The same calls through mpif.h (BINDING=1), `use mpi` (2) or `use mpi_f08` (3), on two ranks. It stops with
! an error if the tracer has harmed a constant or a string. Regions promise arrows as in messages.c.
#if BINDING == 3
#define HANDLE(kind) type(kind)
#else
#define HANDLE(kind) integer
#endif
program bindings
#if BINDING == 3
  use mpi_f08
#elif BINDING == 2
  use mpi
#endif
  implicit none
#if BINDING == 1
  include 'mpif.h'
#endif
  HANDLE(MPI_Comm) :: reversed
  HANDLE(MPI_Request) :: requests(2)
  integer :: rank, level, length, which, error, total(1), gathered(2), first(8), second(8)
  integer(kind=MPI_ADDRESS_KIND) :: bound
  logical :: found
  character(len=MPI_MAX_OBJECT_NAME) :: name
  character(len=20) :: padded = '0>4'

  call MPI_Init_thread(MPI_THREAD_FUNNELED, level, error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, reversed, error)
  call MPI_Comm_set_name(reversed, 'upside down', error)
  call MPI_Comm_get_name(reversed, name, length, error)
  if (name /= 'upside down') error stop 'name'
  call MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, bound, found, error)
  if (.not. found) error stop 'attribute'
  if (MPI_Wtick() <= 0) error stop 'tick'

  first = 0
  if (rank == 0) then
    call MPI_Isend(first, 1, MPI_INTEGER, 0, 0, reversed, requests(1), error)
    call MPI_Isend(first, 2, MPI_INTEGER, 0, 0, reversed, requests(2), error)
    call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, error)
  else
    call MPI_Irecv(first, 8, MPI_INTEGER, MPI_ANY_SOURCE, MPI_ANY_TAG, reversed, requests(1), error)
    call MPI_Irecv(second, 8, MPI_INTEGER, 1, 0, reversed, requests(2), error)
    call aky_begin('0>8')
    call MPI_Wait(requests(2), MPI_STATUS_IGNORE, error)
    call aky_end('0>8')
    call aky_begin(padded)
    call MPI_Waitany(2, requests, which, MPI_STATUS_IGNORE, error)
    call aky_end('0>4')
  end if
  call MPI_Waitall(0, requests, MPI_STATUSES_IGNORE, error)

  total = rank + 1
  call MPI_Allreduce(MPI_IN_PLACE, total, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, error)
  if (total(1) /= 3) error stop 'in place'
  call MPI_Allgatherv(total, 1, MPI_INTEGER, gathered, [1, 1], [0, 1], MPI_INTEGER, MPI_COMM_WORLD, error)
  call MPI_Bcast(total, 1, MPI_INTEGER, 0, reversed, error)
  call MPI_Finalize(error)
end program
