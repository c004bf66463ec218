"""Many tables behind one key: messages and time go in, an outbox comes out. No I/O."""
