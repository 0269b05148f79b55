! Large-count calls through `use mpi_f08`, on two ranks: one with a buffer, and one without.
program large
  use mpi_f08
  implicit none
  integer(kind=MPI_COUNT_KIND) :: count = 3
  integer :: rank, numbers(3) = 0
  type(MPI_Status) :: status

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  if (rank == 0) then
    call MPI_Send(numbers, count, MPI_INTEGER, 1, 0, MPI_COMM_WORLD)
  else
    call MPI_Recv(numbers, count, MPI_INTEGER, 0, 0, MPI_COMM_WORLD, status)
    call MPI_Get_count(status, MPI_INTEGER, count)
  end if
  call MPI_Finalize()
end program
