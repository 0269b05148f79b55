#include "rst2paje/rastro.h"
#include "topaje/detect.h"

int main(int argc, char **argv)
{
    return tool_main(argc, argv, &rastro_format, detect_tool);
}
