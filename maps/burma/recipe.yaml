format: mapkit-recipe
version: 1
id: burma
title: Burma (stand-in)
description: A stand-in drawn for mapkit, not the publisher's map. Coast and rivers from Natural Earth.
image: burma.png

legend:
  terrain:
    clear: {color: "#f1ead0"}
    jungle: {color: "#a9c78b"}
    rough: {color: "#dcc08c"}
    mountain: {color: "#b39877"}
    swamp: {color: "#c3dcc4"}
    sea: {color: "#a8cfe6", water: true}
  features:
    city: {color: "#333333"}
    fortified-town: {color: "#7b3f98"}
    port: {color: "#14458c", needs_water: true}
    airfield: {color: "#c62828"}
    coast: {color: "#cfe6f3", water: true}
    minor-river: {color: "#2f8fc4", water: true}
  barriers:
    major-river: {color: "#3b8fd0", water: true}
    lake: {color: "#173f9c", water: true, continuous: false}
  routes:
    road: {color: "#c0392b"}
    rail: {color: "#222222"}
    track: {color: "#7a4a1c"}
    sea-lane: {color: "#1b5e9e"}
