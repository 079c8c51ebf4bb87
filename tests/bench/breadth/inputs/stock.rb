# Blocks, structs, method_missing and exceptions.
Item = Struct.new(:name, :count)
class Shelf
  def initialize; @items = Hash.new { |all, name| all[name] = Item.new(name, 0) }; end
  def method_missing(name, change)
    raise RangeError, name.to_s if @items[name].count + change < 0
    @items[name].count += change
  end
  def fullest; @items.values.max_by(3, &:count).map { |item| "#{item.name}=#{item.count}" }; end
end
shelf, refused = Shelf.new, 0
200_000.times do |turn|
  shelf.send(:"part#{turn * turn % 97}", turn * 31 % 23 - 9)
rescue RangeError
  refused += 1
end
puts shelf.fullest, refused
