/* All readers and writers. */
#ifndef TOPAJE_TOPAJE_REGISTRY_H
#define TOPAJE_TOPAJE_REGISTRY_H

#include "common/model/registry.h"

extern const struct registry topaje_registry;

#endif
