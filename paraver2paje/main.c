#include "paraver2paje/paraver.h"
#include "topaje/detect.h"

int main(int argc, char **argv)
{
    return tool_main(argc, argv, &paraver_format, detect_tool);
}
