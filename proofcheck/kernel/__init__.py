"""The trusted part: it judges certificates and never searches for one."""
