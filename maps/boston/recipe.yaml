format: mapkit-recipe
version: 1
id: boston
title: Boston (stand-in)
description: A stand-in drawn for mapkit, not the publisher's map.
image: boston.png

legend:
  terrain:
    clear: {color: "#dfe6b8"}
    forest: {color: "#7fae6e"}
    swamp: {color: "#b9d6c0"}
    town: {color: "#cfc6bd"}
    water: {color: "#8fc1e3", water: true}
  barriers:
    stream: {color: "#2b7bc4", water: true}
  routes:
    road: {color: "#b5482a"}
    rail: {color: "#222222"}
    stream: {color: "#2b7bc4", water: true}
    yellow-line: {color: "#ffd91a"}
