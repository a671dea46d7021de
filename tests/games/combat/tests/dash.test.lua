for _, jumps in { false, true } do
  test(
    `a dash {if jumps then "in the air" else "on the ground"} covers 7 m and stops, and is never corrected at 150 ms`,
    function(sim)
      local ana = sim:join("Ana", { latency = 0.15, jitter = 0.03 })
      sim:run(3)
      for count = 1, 4 do
        ana:input { jump = jumps }
        sim:run(0.2)
        ana:input {}
        ana:press("ability1")
        sim:run(2.6)
        expect(ana.player.position, NORTH * 7 * count, 0.01)
      end
      expect(ana.corrections, 0)
    end
  )
end
