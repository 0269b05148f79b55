! The probes of aky.h for Fortran. See libaky(3).
! The module holds interfaces only, so a program needs its aky.mod and no object file.
module aky
  implicit none
  interface
    subroutine aky_begin(name)
      character(len=*), intent(in) :: name
    end subroutine
    subroutine aky_end(name)
      character(len=*), intent(in) :: name
    end subroutine
    subroutine aky_counter(name, value)
      character(len=*), intent(in) :: name
      double precision, intent(in) :: value
    end subroutine
  end interface
end module
