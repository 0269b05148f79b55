/* Probes for libaky's traces: named regions and counters, with or without MPI. See libaky(3).
 * Any thread may call them, but not a signal handler. A name is copied, and cut after 891 bytes. */
#ifndef AKY_H
#define AKY_H

#ifdef __cplusplus
extern "C" {
#endif

/* Opens a region on the calling thread's timeline. Regions nest, and MPI calls nest in them. */
void aky_begin(const char *name);

/* Closes the calling thread's innermost region of that name. */
void aky_end(const char *name);

/* Gives the calling thread's counter of that name a value from now on. */
void aky_counter(const char *name, double value);

#ifdef __cplusplus
}

namespace aky
{
/* A region that lasts as long as the object, which the name must outlive. */
class region
{
  public:
    explicit region(const char *name) : name_(name)
    {
        aky_begin(name_);
    }
    ~region()
    {
        aky_end(name_);
    }

  private:
    region(const region &);
    region &operator=(const region &);
    const char *name_;
};
} // namespace aky
#endif

#endif
