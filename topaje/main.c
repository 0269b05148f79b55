/* The one program. Under another name, such as tau2paje, it keeps to one reader or one writer. */
#include "common/cli/tool.h"
#include "topaje/registry.h"

int main(int argc, char **argv)
{
    return tool_main(argc, argv, &topaje_registry);
}
