"""Broker addresses, invite links, the MQTT connection, and discovery on the LAN."""
