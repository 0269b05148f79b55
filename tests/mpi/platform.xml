<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="slow" prefix="node-" suffix="" radical="0-2" speed="1Gf" bw="125MBps" lat="60s"/>
</platform>
