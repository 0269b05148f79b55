# The only build. `make help` lists the targets and variables.
VERSION := 0.1.0
BUILD ?= build
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config

WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes $(if $(WERROR),-Werror)
SANITIZERS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer)
BASE_CPPFLAGS := -I. -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DTOPAJE_VERSION='"$(VERSION)"'
ALL_CFLAGS = -std=c11 $(BASE_CPPFLAGS) $(CPPFLAGS) $(WARNINGS) -pthread -MMD -MP $(CFLAGS) $(SANITIZERS)
ALL_LDFLAGS = -pthread $(CFLAGS) $(SANITIZERS) $(LDFLAGS)

.PHONY: all
all:

-include mk/libaky.mk
