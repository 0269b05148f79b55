#include "tau2paje/tau.h"
#include "topaje/detect.h"

int main(int argc, char **argv)
{
    return tool_main(argc, argv, &tau_format, detect_tool);
}
