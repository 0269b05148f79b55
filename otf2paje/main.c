#include "otf2paje/format.h"
#include "topaje/detect.h"

int main(int argc, char **argv)
{
    return tool_main(argc, argv, &otf_format, detect_tool);
}
